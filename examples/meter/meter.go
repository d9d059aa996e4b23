// Package meter adds up the bytes that a node has sent.
package meter

import "sync"

// Meter counts samples in the background.
type Meter struct {
	samples chan int
	done    chan struct{}

	mu    sync.Mutex
	count int
	bytes int
}

func Start() *Meter {
	m := &Meter{samples: make(chan int, 8), done: make(chan struct{})}
	go m.collect()
	return m
}

func (m *Meter) collect() {
	defer close(m.done)
	for sample := range m.samples {
		m.mu.Lock()
		m.count++
		m.mu.Unlock()
		m.bytes += sample
	}
}

func (m *Meter) Observe(bytes int) { m.samples <- bytes }

// Totals returns the samples and the bytes counted so far.
func (m *Meter) Totals() (count, bytes int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.count, m.bytes
}

// Close waits for the queued samples.
func (m *Meter) Close() {
	close(m.samples)
	<-m.done
}
