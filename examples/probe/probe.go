// Package probe checks a container's health in the background.
package probe

// Start gives a channel on which the result arrives.
func Start(check func() error) <-chan error {
	result := make(chan error, 1)
	go func() {
		result <- check()
	}()
	return result
}
