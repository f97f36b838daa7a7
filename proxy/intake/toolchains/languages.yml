# How each language is recognised, built and run. docs/environment.md explains the keys, which
# are the same as those under `languages:` in an environment. Here a list is always written as one, and a
# number in quotes.

python:
  suffixes: [.py]
  tools: [python3, python]
  build: ["python3 -I -m py_compile {main}"]
  run: python3 {main}
  env:
    PYTHONUNBUFFERED: "1"
    PYTHONUTF8: "1"
    PYTHONHASHSEED: "0"
    OMP_NUM_THREADS: "1"
    OPENBLAS_NUM_THREADS: "1"
  hello:
    hello.py: print("hello")

java:
  suffixes: [.java]
  entry: '\bvoid\s+main\s*\('
  build: ["javac -encoding UTF-8 -proc:none -d . {all-sources}"]
  run: java {module}
  # Left alone, the JVM sizes its heap and its thread pools for the whole machine.
  # NewRatio lets long-lived data have 11/12 of the heap, not 2/3.
  flags:
    java: &jvm >-
      -Xmx{heap}m -XX:ActiveProcessorCount=1 -XX:-UsePerfData -Dfile.encoding=UTF-8
      -Djava.io.tmpdir={scratch} -XX:NewRatio=11
    javac: -J-Xmx{heap}m -J-XX:ActiveProcessorCount=1 -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1
  script-env: &jvm-env
    JAVA_TOOL_OPTIONS: *jvm
  hello:
    Hello.java: |-
      class Hello { public static void main(String[] a) { System.out.println("hello"); } }

jar:
  suffixes: [.jar]
  run: java {module}
  flags:
    java: *jvm
  script-env: *jvm-env

javascript:
  suffixes: [.js, .mjs, .cjs]
  build: ["node --check {main}"]
  run: node {main}
  env:
    NODE_OPTIONS: --max-old-space-size={heap} --max-semi-space-size=8 --v8-pool-size=1
  hello:
    hello.js: console.log("hello")

c:
  suffixes: [.c]
  tools: [cc, gcc, clang]
  entry: &c-main '\bmain\s*\([^;(){}]{0,200}\)\s*(try\s*)?\{'
  project: &make
    Makefile: make -B
    GNUmakefile: make -B
    CMakeLists.txt: >-
      cmake -S . -B build --no-warn-unused-cli -DCMAKE_C_FLAGS=-O2 -DCMAKE_CXX_FLAGS=-O2
      -DBUILD_TESTING=OFF -DFETCHCONTENT_FULLY_DISCONNECTED=ON && cmake --build build
  build: ["cc -O2 -o {program} {includes} {sources} -lm -pthread"]
  run: "{program}"
  hello:
    hello.c: |-
      #include <stdio.h>
      int main(void) { puts("hello"); }

c++:
  suffixes: [.cpp, .cc, .cxx]
  tools: [c++, g++, clang++]
  entry: *c-main
  project: *make
  build: ["c++ -O2 -std=gnu++20 -o {program} {includes} {sources} -pthread"]
  run: "{program}"
  hello:
    hello.cpp: |-
      #include <cstdio>
      int main() { std::puts("hello"); }

rust:
  suffixes: [.rs]
  tools: [rustc, cargo, cc]
  entry: '\bfn\s+main\s*\('
  project: {Cargo.toml: cargo build --release --offline}
  build: ["rustc -O --edition 2021 --crate-name bot -o {program} {main}"]
  run: "{program}"
  hello:
    hello.rs: fn main() { println!("hello"); }

go:
  suffixes: [.go]
  entry: '\bfunc\s+main\s*\('
  build: ["go build -o {program} {neighbours}"]
  run: "{program}"
  env:
    GO111MODULE: auto
    GOTOOLCHAIN: local
    GOPROXY: "off"
    GOMAXPROCS: "2"
    GOMEMLIMIT: "{heap}MiB"
  hello:
    hello.go: |-
      package main
      import "os"
      func main() { os.Stdout.WriteString("hello\n") }

ruby:
  suffixes: [.rb]
  build: ["ruby -c {main}"]
  run: ruby {main}
  hello:
    hello.rb: puts "hello"

racket:
  suffixes: [.rkt]
  build: ["raco make {main}"]
  run: racket {main}
  hello:
    hello.rkt: |-
      #lang racket/base
      (displayln "hello")
