package probe

import (
	"testing"
	"time"
)

func TestReportsHealth(t *testing.T) {
	select {
	case err := <-Start(func() error { return nil }):
		if err != nil {
			t.Fatal(err)
		}
	case <-time.After(20 * time.Millisecond):
		t.Fatal("the probe did not answer")
	}
}
