package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// findClock takes any Now that gives a time for a reading, such as metav1.Now or a clock interface's. Where that
// clock is fake, the site is only a place for a delay.
func findClock(f *finder, node ast.Node) {
	call, name := f.callOf(node)
	if strings.HasSuffix(name, ".Now") && len(call.Args) == 0 && isTime(f.typeOf(call)) {
		s := f.addValue("clock", call, call)
		f.file.wrap(s.ID, call, fmt.Sprintf("%s.Reading(%[1]s.Clock(%d), ", f.hook, f.keyOf(s)), ")")
	}
}

func isTime(t types.Type) bool {
	if isNamed(t, "time.Time") || isNamed(pointee(t), "google.golang.org/protobuf/types/known/timestamppb.Timestamp") {
		return true
	}
	fields, ok := t.Underlying().(*types.Struct)
	return ok && fields.NumFields() == 1 && isNamed(fields.Field(0).Type(), "time.Time")
}
