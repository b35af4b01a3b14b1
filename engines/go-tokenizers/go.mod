module harness/go-tokenizers

go 1.21

require github.com/daulet/tokenizers v1.24.0
