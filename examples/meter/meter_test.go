package meter

import "testing"

func TestTotalsWhileCollecting(t *testing.T) {
	m := Start()
	defer m.Close()
	m.Observe(512)

	if count, bytes := m.Totals(); count > 1 || bytes > 512 {
		t.Errorf("counted %d samples and %d bytes from one sample", count, bytes)
	}
}
