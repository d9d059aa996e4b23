// A generated Go module for the sweep's benchmark: mostly correct tests, with flakes of every cause among them.

export const TESTS_PER_PACKAGE = 40;

export interface Planted {
  package: string;
  test: string;
  cause: string;
}

/** A function and its test. `N` stands for their number. */
interface Shape {
  code: string;
  test: string;
}

const PURE: Shape = {
  code: `func FormatN(words []string) string {
	return strings.ToUpper(strings.Join(words, "-")) + "N"
}`,
  test: `for _, row := range []struct{ in, want string }{{"a", "AN"}, {"a b", "A-BN"}} {
		t.Run(row.in, func(t *testing.T) {
			if got := FormatN(strings.Fields(row.in)); got != row.want {
				t.Errorf("got %q, want %q", got, row.want)
			}
		})
	}`,
};

// These are correct, though they meet choices.
const CONCURRENT: Shape = {
  code: `func SumN(numbers []int) (total int) {
	var group sync.WaitGroup
	var lock sync.Mutex
	for _, number := range numbers {
		group.Add(1)
		go func() {
			defer group.Done()
			lock.Lock()
			total += number
			lock.Unlock()
		}()
	}
	group.Wait()
	return total
}`,
  test: `if got := SumN([]int{1, 2, 3}); got != 6 {
		t.Errorf("got %d, want 6", got)
	}`,
};
const SORTED: Shape = {
  code: `func KeysN(labels map[string]int) (keys []string) {
	for key := range labels {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	return keys
}`,
  test: `if got := strings.Join(KeysN(map[string]int{"b": 1, "a": 2}), ","); got != "a,b" {
		t.Errorf("got %s, want a,b", got)
	}`,
};
const JITTERED: Shape = {
  code: `func JitterN(base time.Duration) time.Duration {
	return base + time.Duration(rand.Intn(1000))
}`,
  test: `if got := JitterN(time.Second); got < time.Second {
		t.Errorf("got %v, want a second or more", got)
	}`,
};
const SLEEPING: Shape = {
  code: `func LaterN() <-chan struct{} {
	done := make(chan struct{})
	time.AfterFunc(10*time.Millisecond, func() { close(done) })
	return done
}`,
  test: `select {
	case <-LaterN():
	case <-time.After(time.Minute):
		t.Error("it never came")
	}`,
};

const FLAKES: (Shape & { cause: string })[] = [
  {
    cause: "schedule",
    code: `func BindN(events *atomic.Int32) <-chan struct{} {
	bound := make(chan struct{})
	go func() {
		close(bound)
		events.Add(1)
	}()
	return bound
}`,
    test: `var events atomic.Int32
	<-BindN(&events)
	time.Sleep(5 * time.Millisecond)
	if events.Load() != 1 {
		t.Error("the binding has no event")
	}`,
  },
  {
    cause: "map-order",
    code: `func SelectorN(labels map[string]string) (text string) {
	for key, value := range labels {
		text += key + "=" + value + ";"
	}
	return text
}`,
    test: `if got := SelectorN(map[string]string{"app": "web", "tier": "1"}); got != "app=web;tier=1;" {
		t.Errorf("the selector is %s", got)
	}`,
  },
  {
    cause: "random",
    code: `func PortN() int {
	return rand.Intn(65536)
}`,
    test: `if PortN() == 0 {
		t.Error("0 is no port")
	}`,
  },
  {
    cause: "clock",
    code: `func StampN() int64 {
	return time.Now().Unix()
}`,
    test: `want := time.Now().Unix()
	if got := StampN(); got != want {
		t.Errorf("stamped %d seconds late", got-want)
	}`,
  },
  {
    cause: "schedule",
    code: `func NotifyN(wake chan<- struct{}) {
	time.Sleep(5 * time.Millisecond)
	select {
	case wake <- struct{}{}:
	default:
	}
}`,
    test: `wake, woke := make(chan struct{}), make(chan struct{})
	go func() {
		<-wake
		close(woke)
	}()
	NotifyN(wake)
	select {
	case <-woke:
	case <-time.After(time.Second):
		t.Error("the reader never woke")
	}`,
  },
];

/** The flakes are spread evenly over the packages, and over the places in a package. */
export function generateModule(
  packages: number,
  flakes: number,
): { files: Record<string, string>; planted: Planted[] } {
  const files: Record<string, string> = { "go.mod": "module example.com/swept\n\ngo 1.22\n" };
  const planted: Planted[] = [];
  for (let index = 0; index < packages; index++) {
    const name = `part${index}`;
    const shapes = Array.from({ length: TESTS_PER_PACKAGE }, (_, at) => correctShape(at));
    const flake = FLAKES[planted.length % FLAKES.length];
    if (flake && planted.length < ((index + 1) * flakes) / packages) {
      const at = (index * 7) % TESTS_PER_PACKAGE;
      shapes[at] = flake;
      planted.push({ package: `example.com/swept/${name}`, test: `TestCase${at}`, cause: flake.cause });
    }
    const numbered = (text: string, at: number): string => text.replace(/N(?=[("])/g, String(at));
    const code = shapes.map((shape, at) => numbered(shape.code, at));
    const tests = shapes.map((shape, at) => `func TestCase${at}(t *testing.T) {\n\t${numbered(shape.test, at)}\n}`);
    files[`${name}/${name}.go`] = goFile(name, code);
    files[`${name}/${name}_test.go`] = goFile(name, tests);
  }
  return { files, planted };
}

function correctShape(at: number): Shape {
  if (at % 10 === 3) return CONCURRENT;
  return { 15: SORTED, 25: JITTERED, 35: SLEEPING }[at] ?? PURE;
}

function goFile(name: string, declarations: string[]): string {
  const body = declarations.join("\n\n");
  const imports = ["math/rand", "sort", "strings", "sync", "sync/atomic", "testing", "time"]
    .filter((path) => body.includes(`${path.replace(/.*\//, "")}.`))
    .map((path) => `\t"${path}"\n`);
  return `package ${name}\n\nimport (\n${imports.join("")})\n\n${body}\n`;
}
