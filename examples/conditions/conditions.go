// Package conditions records when an object's state last changed.
package conditions

import "time"

type Condition struct {
	Status string
	// In whole seconds, as the API stores it.
	LastTransition time.Time
}

func (c *Condition) Set(status string) {
	if c.Status != status {
		c.Status, c.LastTransition = status, time.Now().Truncate(time.Second)
	}
}
