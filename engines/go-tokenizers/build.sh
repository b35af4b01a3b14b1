# Builds the module's static library from the module's own source, then the worker.
set -eu

module=github.com/daulet/tokenizers
go mod download "$module"
source=$(go list -m -f '{{.Dir}}' "$module")

rm -rf binding
mkdir binding
cp -R "$source/src" "$source/benches" binding
chmod -R u+w binding
# The module takes tiktoken-rs, which the worker never calls, from a branch of a fork.
# The published crate cannot move or vanish.
sed 's/^tiktoken-rs = .*/tiktoken-rs = "=0.9.1"/' "$source/Cargo.toml" > binding/Cargo.toml
cat "$source/Cargo.lock" > Cargo.lock
cargo build --release

CGO_ENABLED=1 CGO_LDFLAGS="-L$PWD/target/release ${CGO_LDFLAGS:-}" go build -o worker .
