module flakelens

go 1.19
