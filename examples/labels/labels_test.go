package labels

import "testing"

func TestSelector(t *testing.T) {
	got := Set{"app": "shop", "zone": "north"}.Selector()
	if want := "app=shop,zone=north"; got != want {
		t.Errorf("got selector %q, want %q", got, want)
	}
}
