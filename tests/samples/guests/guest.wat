;; A guest for the worlds `tools` and `reader`. The first letter of a tool's name says what it does.
(component
  (import "jawb:extension/page@0.1.0" (instance $page
    (export "send" (func (param "command" string) (param "fields" string) (result string)))))
  (import "jawb:extension/output@0.1.0" (instance $output
    (export "write-file" (func (param "name" string) (param "bytes" (list u8)) (result (result string (error string)))))
    (export "log" (func (param "text" string)))))
  ;; The real functions have results. That makes no difference to a host that has neither.
  (import "wasi:filesystem/preopens@0.2.0" (instance $files (export "get-directories" (func))))
  (import "wasi:sockets/instance-network@0.2.0" (instance $sockets (export "instance-network" (func))))

  (core module $Memory
    (memory (export "memory") 16)
    (global $free (mut i32) (i32.const 1024))
    (func (export "realloc") (param i32 i32 i32) (param $size i32) (result i32)
      (global.get $free)
      (global.set $free (i32.add (global.get $free) (local.get $size)))))
  (core instance $heap (instantiate $Memory))
  (alias core export $heap "memory" (core memory $memory))
  (alias core export $heap "realloc" (core func $realloc))
  (core func $send (canon lower (func $page "send") (memory $memory) (realloc $realloc)))
  (core func $write (canon lower (func $output "write-file") (memory $memory) (realloc $realloc)))
  (core func $log (canon lower (func $output "log") (memory $memory)))
  (core func $directories (canon lower (func $files "get-directories")))
  (core func $network (canon lower (func $sockets "instance-network")))

  (core module $Main
    (import "host" "memory" (memory 16))
    (import "host" "send" (func $send (param i32 i32 i32 i32 i32)))
    (import "host" "write" (func $write (param i32 i32 i32 i32 i32)))
    (import "host" "log" (func $log (param i32 i32)))
    (import "host" "directories" (func $directories))
    (import "host" "network" (func $network))
    ;; The result is at 0: whether it is an error, and its string's address and length.
    (data (i32.const 100) "../out.json")
    (data (i32.const 120) "{}")
    (func (export "run") (param $tool i32) (param $tool_length i32) (param $input i32) (param $length i32) (result i32)
      (local $letter i32)
      (local.set $letter (i32.load8_u (local.get $tool)))
      (i32.store (i32.const 4) (i32.const 120))
      (i32.store (i32.const 8) (i32.const 2))
      (block $done
        ;; file
        (if (i32.eq (local.get $letter) (i32.const 102)) (then (call $directories) (br $done)))
        ;; network
        (if (i32.eq (local.get $letter) (i32.const 110)) (then (call $network) (br $done)))
        ;; loop
        (if (i32.eq (local.get $letter) (i32.const 108)) (then (loop $again (br $again))))
        ;; memory
        (if (i32.eq (local.get $letter) (i32.const 109))
          (then (loop $again (br_if $again (i32.ne (memory.grow (i32.const 16)) (i32.const -1)))) (br $done)))
        ;; babble writes the same file for ever.
        (if (i32.eq (local.get $letter) (i32.const 98))
          (then (loop $again
            (call $write (i32.const 103) (i32.const 8) (i32.const 0) (i32.const 300000) (i32.const 16))
            (br $again))))
        ;; keep logs its input, and writes it to out.json.
        (if (i32.eq (local.get $letter) (i32.const 107))
          (then
            (call $log (local.get $input) (local.get $length))
            (call $write (i32.const 103) (i32.const 8) (local.get $input) (local.get $length) (i32.const 16))
            (br $done)))
        ;; up writes to ../out.json, and fails with what it is told.
        (if (i32.eq (local.get $letter) (i32.const 117))
          (then (call $write (i32.const 100) (i32.const 11) (local.get $input) (local.get $length) (i32.const 0)) (br $done)))
        ;; identity returns its input.
        (if (i32.eq (local.get $letter) (i32.const 105))
          (then (i32.store (i32.const 4) (local.get $input)) (i32.store (i32.const 8) (local.get $length)) (br $done)))
        ;; Any other tool sends the command of its name, and returns the envelope.
        (call $send (local.get $tool) (local.get $tool_length) (local.get $input) (local.get $length) (i32.const 4)))
      (i32.const 0)))
  (core instance $main (instantiate $Main (with "host" (instance
    (export "memory" (memory $memory))
    (export "send" (func $send))
    (export "write" (func $write))
    (export "log" (func $log))
    (export "directories" (func $directories))
    (export "network" (func $network))))))

  (func (export "run") (param "tool" string) (param "input" string) (result (result string (error string)))
    (canon lift (core func $main "run") (memory $memory) (realloc $realloc)))
  (func (export "extract") (param "reader" string) (param "page" string) (result (result string (error string)))
    (canon lift (core func $main "run") (memory $memory) (realloc $realloc))))
