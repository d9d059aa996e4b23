// Package labels writes a set of labels as a selector.
package labels

import "strings"

type Set map[string]string

// Selector is also the key under which a list of matching pods is cached.
func (s Set) Selector() string {
	var terms []string
	for name, value := range s {
		terms = append(terms, name+"="+value)
	}
	return strings.Join(terms, ",")
}
