package hook

import (
	"encoding/json"
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const long = "30000000"

// start makes a run of the plan's lines the current one. Its first line is the run's own fields.
func start(t *testing.T, lines ...string) *run {
	openReport(filepath.Join(t.TempDir(), "plan"))
	plannedRuns = []string{strings.Join(lines, "\n")}
	enter(parseRun(0))
	t.Cleanup(func() {
		current.over = true
		waitForStalls()
		current = nil
		report.Close()
	})
	return current
}

func recordsOf(t *testing.T, kind string) (records []map[string]any) {
	text, _ := os.ReadFile(report.Name())
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		var record map[string]any
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		if record["type"] == kind {
			records = append(records, record)
		}
	}
	return records
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestADelayTakesOnlyItsPass(t *testing.T) {
	c := start(t, "budget=-1", "choice kind=delay&micros=2000&site=1&pass=2").choices[0]
	var times []uint32
	for pass := 0; pass < 3; pass++ {
		At(1)
		times = append(times, c.times)
	}
	expect(t, times, "[0 1 1]")
	expect(t, c.stalls.total() >= 2*time.Millisecond, true)
}

func TestTheBudgetEndsAStall(t *testing.T) {
	r := start(t, "budget=2000", "choice kind=hold&micros=-1&site=1", "point site=2", "choice kind=delay&micros=-1&site=1")
	At(1)
	expect(t, []uint32{r.choices[0].timedOut, r.choices[1].times}, "[1 0]")
}

func TestAHoldEndsAtItsPass(t *testing.T) {
	c := start(t, "budget=-1", "choice kind=hold&micros="+long+"&site=1&pass=1", "point site=2&pass=2").choices[0]
	steps := make(chan string, 3)
	go func() {
		At(2)
		time.Sleep(5 * time.Millisecond)
		steps <- "other"
		At(2)
	}()
	At(1)
	steps <- "held"
	expect(t, []any{<-steps, <-steps, c.timedOut}, "[other held 0]")
}

func TestAPointCountsSinceAnotherChoice(t *testing.T) {
	r := start(t, "budget=-1", "choice kind=delay&site=1&pass=1", "choice kind=delay&site=2&pass=1&since=0")
	At(2)
	expect(t, r.choices[1].times, 0)
	At(1)
	At(2)
	expect(t, r.choices[1].times, 1)
}

// choose is a select with a default, as the instrumenter writes it.
func choose(a, b chan int) int {
	s := BeginSelect(1)
again:
	select {
	case <-s.Retry():
		goto again
	case <-Case(&s, 0, a):
		s.Took(0)
		return 0
	case <-Case(&s, 1, b):
		s.Took(1)
		return 1
	default:
		s.Took(-1)
		return -1
	}
}

func TestASelectTakesThePreferredCaseOnlyIfItIsReady(t *testing.T) {
	c := start(t, "budget=0", "choice kind=select&case=1&site=1").choices[0]
	ready := make(chan int)
	close(ready)
	for round := 0; round < mostPicks; round++ {
		expect(t, []int{choose(ready, ready), choose(ready, nil), choose(nil, nil)}, "[1 0 -1]")
	}
	expect(t, c.times, mostPicks)
}

func TestALoopThatCountsOnChanceEnds(t *testing.T) {
	r := start(t, "budget=0", "choice kind=select&case=1&site=1", "choice kind=map&order=ascending&site=2")
	ready := make(chan int)
	close(ready)
	for choose(ready, ready) == 1 {
	}
	for keysOf(2, map[int]bool{1: true, 2: true}) != nil {
	}
	expect(t, []uint32{r.choices[0].times, r.choices[1].times}, []int{mostPicks, mostOrders})
}

func TestASelectWaitsForThePreferredCase(t *testing.T) {
	start(t, "budget=-1", "choice kind=select&case=1&site=1&micros="+long)
	ready, later := make(chan int), make(chan int)
	close(ready)
	time.AfterFunc(2*time.Millisecond, func() { close(later) })
	expect(t, choose(ready, later), 1)
}

func keysOf[K comparable](key uint64, m map[K]bool) (keys []K) {
	for o := Map(key, m); o.Next(); {
		keys = append(keys, o.Key())
	}
	return keys
}

func TestMapOrders(t *testing.T) {
	start(t, "budget=0&trace=light", "choice kind=map&order=from&first=b+%22&site=1", "choice kind=map&order=descending&site=2")
	expect(t, keysOf(1, map[string]bool{"a": true, `b "`: true, "c": true}), `[b " c a]`)
	expect(t, keysOf(2, map[int]bool{9: true, 10: true, -1: true}), "[10 9 -1]")
	expect(t, Unordered(2, []any{[]int(nil), "b", "c"}), "[c b []]")
	keysOf(3, map[*int]bool{new(int): true, new(int): true})
	events := recordsOf(t, "event")
	expect(t, events[0]["taken"], `map[keys:[b " c a] named:true size:3]`)
	expect(t, events[3]["taken"].(map[string]any)["named"], false)
}

func middle(count int) int { return count / 2 }

func TestDraws(t *testing.T) {
	start(t, "budget=0",
		"choice kind=random&draw=low&oneIn=1048576&site=1",
		"choice kind=random&draw=high&oneIn=4&site=2",
		"choice kind=repeat&site=3", "point site=2",
	)
	expect(t, []int{Below(1, GlobalV2, middle, 10), Below(2, GlobalV2, middle, 10), Below(3, GlobalV2, middle, 10)}, "[0 8 8]")
}

func TestNoRunIsRarerThanOneInAMillion(t *testing.T) {
	start(t, "budget=0", "choice kind=random&draw=low&oneIn=1000&site=1", "choice kind=random&draw=exact&site=2")
	draw := func() int { return Below(1, GlobalV2, middle, 1000) }
	expect(t, []int{Below(2, GlobalV2, middle, 1<<21), draw(), draw(), draw()}, "[1048576 0 0 500]")
}

func TestOnlyARandomSourceIsForced(t *testing.T) {
	start(t, "budget=0", "choice kind=random&draw=low&oneIn=2&site=1")
	seeded := func(seed int64) Source { return SourceOf(NewRand(rand.New)(NewSource(false, rand.NewSource, seed))) }
	isForced := func(source Source) bool { return Below(1, source, middle, 2) == 0 }
	byClock := seeded(time.Now().Unix())
	expect(t, []bool{isForced(seeded(42)), isForced(byClock), isForced(Global)}, "[false true true]")

	Reseed(byClock, false, 42)
	Reseed(Global, false, 42)
	defer Reseed(Global, false, time.Now().UnixNano())
	expect(t, []bool{isForced(byClock), isForced(Global)}, "[false false]")
}

func TestALimitOfZeroStaysNone(t *testing.T) {
	start(t, "budget=0", "choice kind=limit&extraMicros=1000000&site=1")
	expect(t, []time.Duration{Limit(1, time.Second), Limit(1, 0)}, "[2s 0s]")
}

func TestALightTraceKeepsThePassesAroundAChange(t *testing.T) {
	start(t, "budget=0&trace=light").traceCost = -time.Hour
	for pass := 1; pass <= 200; pass++ {
		At(1)
		if pass == 100 {
			At(2)
		}
	}
	events := recordsOf(t, "event")
	expect(t, []any{len(events), events[firstPasses]["site"], events[firstPasses+1]["pass"]}, []any{firstPasses + 1 + passesAfterChange, 2, 101})
}

func TestALightTraceThatSlowsTheTestKeepsOnlyWhatIsNew(t *testing.T) {
	r := start(t, "budget=0&trace=light")
	r.traceCost, r.began = 100*time.Millisecond, now()+time.Hour
	for pass := 1; pass <= 10; pass++ {
		At(1)
	}
	expect(t, len(recordsOf(t, "event")), newPasses)
}
