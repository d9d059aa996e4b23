module flakelens

go 1.21
