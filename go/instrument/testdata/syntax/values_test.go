/*
A header that is a block, above a file with no build constraint.
*/
package syntax

import (
	"fmt"
	"os"
	"testing"
)

func TestValues(t *testing.T) {
	c := holding()
	got := fmt.Sprint(
		evaluatesOnce(), " ", endsInChoice(nil, holding(2)), prefersReadyToDefault(holding(1)), nestsInOperand(holding(0, 100)),
		jumpsToChoice(holding(1, 2), nil), prunes(), prunesShared(), seesUpdates(), sumOf(map[string]int{"a": 1, "b": 2}), countsNaNs(),
		readsChannelLast(), fixedDraws(), drawsInRange(), testing.AllocsPerRun(5, func() { allocatesNothing(c) }), sharesLoopVariables(),
	)
	if want := "abcd 2 56 167 3 2 1 21 5 5 7 [81 51 81 0] true 0 " + os.Getenv("SHARES_LOOP_VARIABLES"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func Example() {
	fmt.Println(line())
	// Output: 25
}

func Example_withoutOutput() { panic("not run") }

func FuzzSeeds(f *testing.F) { f.Fuzz(func(*testing.T, int) {}) }
