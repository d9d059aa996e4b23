//go:build go1.21 && !go1.27

package hook

// An older runtime cannot tell that a goroutine waits for ever. For Go 1.26 the build takes go126/leakproof.go.
const provesLeaks = false

func markLeaked() {}
