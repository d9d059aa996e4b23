// Package rollout starts replicas and counts them in a status.
package rollout

import "sync"

// Controller owns one rollout.
type Controller struct {
	mu      sync.Mutex
	rollout Rollout
}

func NewController(rollout Rollout) *Controller { return &Controller{rollout: rollout} }

// Sync returns when the new replica has started.
func (c *Controller) Sync() {
	started := make(chan struct{})
	go func() {
		c.update(func(status *Status) { status.UpdatedReplicas++ })
		close(started)
		c.update(func(status *Status) { status.ReadyReplicas++ })
	}()
	<-started
}

func (c *Controller) update(change func(*Status)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.rollout.Status)
}

// Get returns the rollout as it is now.
func (c *Controller) Get() Rollout {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.rollout
}
