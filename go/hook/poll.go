//go:build go1.21

package hook

// A poll makes a change happen in the middle of one round of a polling loop. The number of that round differs from
// run to run, so the two goroutines meet: the one that changes things waits at the second point until the poller is
// at the first, and the poller is then held there until the third is reached.
type poll struct {
	period, phase uint32 // a round passes the site period times, and the wanted pass leaves this remainder
	isOpen        bool   // where the change ends is not known, so the poller is held up to the limit

	changeIsDue  bool
	pollerIsHeld bool
}

func parsePoll(f fields) kind {
	return &poll{period: uint32(max(1, f.number("period"))), phase: uint32(f.number("phase")), isOpen: f.isSet("open")}
}

//go:norace
func (k *poll) arrive(p *point, v *visit) {
	c := p.choice
	lock()
	isPoller := p.isOwnSite() && k.changeIsDue && !k.pollerIsHeld && v.pass%k.period == k.phase
	isChanger := p == c.points[1] && !k.changeIsDue && !k.pollerIsHeld
	k.pollerIsHeld = k.pollerIsHeld || isPoller
	c.begun = k.pollerIsHeld
	k.changeIsDue = k.changeIsDue || isChanger
	unlock()

	if isChanger {
		s := c.beginStall(v)
		met := s.napUntil(&k.pollerIsHeld)
		k.changeIsDue = false
		s.end(v, !met)
	} else if isPoller {
		s := c.beginStall(v)
		c.tookEffect()
		if k.isOpen {
			for s.nap(longNap) {
			}
			s.end(v, false)
		} else {
			s.holdUntil(c.points[2], v)
		}
		v.catchUp(c)
	}
}

// catchUp shows this pass to the points that count from c, which had not begun when the goroutine arrived.
//
//go:norace
func (v *visit) catchUp(c *choice) {
	var matched [mostMatched]*point
	count := 0
	lock()
	for p := v.site.points; p != nil && count < len(matched); p = p.next {
		if p.since == c && p.matches(v) {
			p.reached, matched[count] = true, p
			count++
		}
	}
	unlock()
	for _, p := range matched[:count] {
		p.choice.kind.arrive(p, v)
	}
}
