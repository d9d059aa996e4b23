module stress

go 1.24

tool golang.org/x/tools/cmd/stress

require golang.org/x/tools v0.36.0 // indirect
