package backoff

import (
	"testing"
	"time"
)

func TestRetryPauses(t *testing.T) {
	if pause := Next(5 * time.Minute); pause <= 0 {
		t.Errorf("the client would retry after %v", pause)
	}
}
