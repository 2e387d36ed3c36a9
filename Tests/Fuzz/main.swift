// A libFuzzer program, whose target is named in TESSERA_FUZZ_TARGET. Only `make fuzz` builds it.
import Glibc

typealias Callback = @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
typealias Words = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>

@_silgen_name("LLVMFuzzerRunDriver")
func runDriver(_ count: UnsafeMutablePointer<Int32>, _ words: UnsafeMutablePointer<Words>, _ callback: Callback)
  -> Int32

enum Chosen {
  static let target = Target(rawValue: getenv("TESSERA_FUZZ_TARGET").map { String(cString: $0) } ?? "")
}

guard Chosen.target != nil else { fatalError("set TESSERA_FUZZ_TARGET to one of \(Target.allCases)") }
var (count, words) = (CommandLine.argc, CommandLine.unsafeArgv)
exit(
  runDriver(&count, &words) { start, length in
    do {
      try Chosen.target?.run(Array(UnsafeBufferPointer(start: start, count: length)))
    } catch {
      fatalError("\(error)")
    }
    return 0
  })
