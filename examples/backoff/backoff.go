// Package backoff spreads out the retries of many clients.
package backoff

import (
	"math/rand"
	"time"
)

// Next is the pause before a retry, in whole milliseconds below the ceiling.
func Next(ceiling time.Duration) time.Duration {
	return time.Duration(rand.Int63n(ceiling.Milliseconds())) * time.Millisecond
}
