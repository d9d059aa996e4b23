package syntax

import (
	crand "crypto/rand"
	"io"
	"math/big"
	"math/rand"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

func line() int {
	_, _, line, _ := runtime.Caller(1)
	return line
}

type truth bool

// evaluatesOnce gives the order in which a select evaluated its operands.
func evaluatesOnce() (order string) {
	channel := func(name string, size int) chan interface{} { order += name; return make(chan interface{}, size) }
	value := func(name string) int { order += name; return 1 }
	var truths chan truth
	var target [1]interface{}
	select {
	case target[value("never")] = <-channel("a", 0):
	case channel("b", 1) <- value("c"):
	case truths <- order == "":
	case channel("d", 0) <- nil:
	}
	return order
}

func endsInChoice(a, b chan int) int {
	select {
	case n := <-a:
		return n
	case n, ok := (<-b):
		return map[bool]int{true: n}[ok]
	}
}

func prefersReadyToDefault(ready chan int) int {
	var never <-chan int
choice:
	select {
	default:
		return -1
	case <-never:
	case n := <-ready:
		if n > 0 { break choice }
		return n }
	return line()
}

func nestsInOperand(ready chan int) int {
	select {
	case <-time.After(time.Hour):
		return -1
	case n := <-func() chan int {
		select { case <-ready: case <-time.After(time.Hour): }
		return ready
	}():
		return n + line()
	}
}

func jumpsToChoice(a, b chan int) (sum int) {
again:
	select {
	case n := <-a:
		sum += n
		goto again
	case <-b:
	default:
	}
	return
}

func prunes() (visits int) {
	twins := map[string]string{"a": "b", "b": "a", "c": "d", "d": "c"}
	for _, twin := range twins {
		delete(twins, twin)
		visits++
	}
	return
}

func prunesShared() (visits int) {
	var twins sync.Map
	twins.Store("b", "c")
	twins.Store("c", "b")
	twins.Range(func(_, twin interface{}) bool {
		twins.Delete(twin)
		visits++
		return true
	})
	return
}

func seesUpdates() (sum int) {
	m := map[int]int{1: 1, 2: 1, 3: 1}
rows:
	for k, m2 := range m {
		sum += m2
		for other := range m {
			if m[other] = 10; other == k && sum < 0 {
				continue rows
			}
		}
	}
	return
}

func sumOf[M ~map[K]int, K comparable](m M) (sum int) {
	for m := range (map[K]int)(m) { _ = m }
	for _, v := range m { sum += v }
	return sum + len(reflect.ValueOf(m).MapKeys())
}

func countsNaNs() (count int) {
	zero := 0.0
	for range map[interface{}]bool{nil: true, 1: true} {
		count++
	}
	for k := range map[interface{}]bool{nil: true, zero / zero: true, [1]*int{}: true} {
		_, count = k, count+1
	}
	return
}

// sharesLoopVariables is true before Go 1.22.
func sharesLoopVariables() bool {
	var keys []*int
	var indexes []*int
	for k := range map[int]bool{1: true, 2: true} {
		keys = append(keys, &k)
	}
	for index := 0; index < 2; index++ {
		indexes = append(indexes, &index)
	}
	if (keys[0] == keys[1]) != (indexes[0] == indexes[1]) {
		panic("the two loops differ")
	}
	return keys[0] == keys[1]
}

type lazy struct {
	sync.Mutex
	c chan int
	n atomic.Int32
}

func (l *lazy) open() int { l.c = make(chan int, 1); return 7 }

// readsChannelLast relies on the compiler's order, as real programs do.
func readsChannelLast() int {
	var l lazy
	l.Lock()
	defer sync.Locker(&l).Unlock()
	l.c <- l.open()
	if n, ok := <-l.c; ok && l.n.CompareAndSwap(l.n.Load(), int32(n)) {
		return int((*atomic.Int32).Load(&l.n))
	}
	return -1
}

type dice struct{ *rand.Rand }

func two() (io.Reader, []byte) { return crand.Reader, make([]byte, 2) }

// fixedDraws gives the same in every run.
func fixedDraws() [4]int {
	fixed := dice{rand.New(rand.NewSource(1))}
	reseeded := rand.New(rand.NewSource(time.Now().UnixNano()))
	reseeded.Seed(1)
	return [4]int{fixed.Intn(100), fixed.Int() % 100, reseeded.Intn(100), fixed.Perm(3)[0]}
}

func drawsInRange() bool {
	buffer, order := make([]byte, 3), []int{1, 2, 4}
	io.ReadFull(two())
	io.ReadFull(crand.Reader, buffer)
	defer crand.Read(buffer)
	rand.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
	large, _ := crand.Int(crand.Reader, big.NewInt(5))
	return rand.Intn(
		5,
	) < 5 && rand.Uint32()%5 < 5 && rand.Float64() < 1 && rand.Float32() < 1 && rand.Int63() >= 0 && large.Int64() < 5 &&
		order[0]|order[1]|order[2] == 7 && len(rand.Perm(3)) == 3
}

var (
	mu sync.Mutex
	n  atomic.Int32
)

func allocatesNothing(c chan int) (sum int) {
	mu.Lock()
	defer mu.Unlock()
	for k := range map[string]int{"a": 1, "b": 2} {
		n.Store(n.Load() + int32(len(k)))
	}
	select {
	case c <- 1:
	case <-c:
	}
	return int(n.Load()) + rand.Intn(2) + time.Now().Second()
}
