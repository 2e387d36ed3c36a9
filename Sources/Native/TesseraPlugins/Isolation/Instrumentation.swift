internal import CTesseraLoader
import Glibc
import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// What the compiler has built into a plugin, and what its worker needs for that: a sanitizer, or counts of coverage.
struct Instrumentation: Sendable {
  /// A function, by the place of its code or of its counters.
  struct Unit: Sendable {
    let name: String
    let range: Range<Int>
  }

  private static let counterSize: Int = 8
  /// What gcc and LLVM put before a function's name, to name its counters.
  private static let counterPrefixes: [String] = ["__gcov0.", "__profc_"]
  private static let architecture: String = ELFFile.hostMachine == EM_X86_64 ? "x86_64" : "aarch64"

  /// Whether it writes counts to files when its process ends.
  private(set) var writesCounts: Bool = false
  private(set) var hasAddressSanitizer: Bool = false
  /// Whether it imports a function that may tell the time, or a library that may have one.
  private(set) var mayReadClock: Bool = false
  private(set) var units: [Unit] = []
  /// As `messages.h` has them.
  private(set) var counterRuns: [UInt8] = []
  /// The sanitizer's library, which must be the first in the process.
  private var runtime: String?
  private var callsBack: Bool = false

  var hasCoverage: Bool { callsBack || !counterRuns.isEmpty }

  init(of file: borrowing RegularFile, elf: ELFFile) throws(TesseraError) {
    let dynamicNames = try elf.dynamicNames(in: file).split(separator: 0)
    func name(startingWith start: String) -> String? {
      dynamicNames.first { $0.starts(with: start.utf8) }.map { String(decoding: $0, as: UTF8.self) }
    }
    mayReadClock = dynamicNames.contains { Self.mayLeadToClock(String(decoding: $0, as: UTF8.self)) }
    hasAddressSanitizer = name(startingWith: "__asan_init") != nil
    if hasAddressSanitizer || name(startingWith: "__ubsan_handle_") != nil {
      // gcc links a plugin to its sanitizer's library, and clang does not.
      runtime = name(startingWith: hasAddressSanitizer ? "libasan.so" : "libubsan.so")
      if runtime == nil { runtime = try Self.clangsRuntime(hasAddressSanitizer ? "asan" : "ubsan_standalone") }
    }
    callsBack = name(startingWith: "__sanitizer_cov_") != nil
    let profile = elf.range(ofSection: "__llvm_prf_cnts")
    // gcov's library is the only part of a plugin that needs this function, as a rule.
    guard callsBack || profile != nil || name(startingWith: "fdopen") != nil else { return }

    let definitions = try elf.definitions(in: file)
    let counters =
      definitions.filter { $0.name.hasPrefix("__gcov0.") || $0.name.hasPrefix("__llvm_gcov_ctr") }.map(\.range)
      + [profile].compactMap { $0 }
    writesCounts = !counters.isEmpty
    counterRuns = counters.flatMap {
      rawBytes(of: tessera_counter_run(offset: UInt32($0.lowerBound), count: UInt32($0.count / Self.counterSize)))
    }
    units = definitions.compactMap { symbol in
      if let prefix = Self.counterPrefixes.first(where: symbol.name.hasPrefix) {
        return Unit(name: String(symbol.name.dropFirst(prefix.count)), range: symbol.range)
      }
      let isAuthors = symbol.isFunction && !symbol.name.hasPrefix("_") && !symbol.name.contains(".")
      return counters.isEmpty && isAuthors ? Unit(name: symbol.name, range: symbol.range) : nil
    }
  }

  /// The variables that its worker needs. Any report ends the worker, and the host finds its source lines.
  var environment: [String] {
    let passedOn = ["LLVM_PROFILE_FILE", "GCOV_PREFIX", "GCOV_PREFIX_STRIP"].filter { _ in writesCounts }
    return passedOn.compactMap { name in Invocation.variable(name).map { "\(name)=\($0)" } }
      + (runtime.map {
        [
          "LD_PRELOAD=\($0)",
          "ASAN_OPTIONS=detect_leaks=0:symbolize=0:print_legend=0:quarantine_size_mb=8:max_allocation_size_mb=256",
        ]
      } ?? [])
  }

  private static func mayLeadToClock(_ name: String) -> Bool {
    guard name.firstRange(of: ".so") != nil else {
      return ["time", "clock", "syscall", "dlsym"].contains { name.firstRange(of: $0) != nil }
    }
    return !["libc.", "libm.", "libgcc_s.", "libasan.", "libubsan.", "ld-linux"].contains(where: name.hasPrefix)
  }

  private static func clangsRuntime(_ sanitizer: String) throws(TesseraError) -> String {
    let file = "libclang_rt.\(sanitizer)-\(architecture).so"
    let clang = Invocation.variable("TESSERA_CLANG") ?? "clang"
    guard let path = Tool.output(of: [clang, "-print-file-name=\(file)"])?.split(separator: "\n").first,
      path.hasPrefix("/")
    else {
      throw TesseraError(
        .missingDependency,
        "it was built with a sanitizer, and \(clang) does not find \(file); TESSERA_CLANG can name another clang")
    }
    return String(path)
  }
}

/// The places of one plugin that have run.
final class PluginTrail: TrailPart {
  /// How many functions a summary names.
  private static let nameLimit: Int = 30

  private let name: String
  private let units: [Instrumentation.Unit]
  private var places: Set<Int> = []

  init(of path: String, units: [Instrumentation.Unit]) {
    name = Path.fileName(of: path)
    self.units = units
  }

  /// Takes a worker's discoveries, as `messages.h` has them.
  func add(_ discoveries: [UInt8], to trail: Trail) {
    for found in [tessera_discovery](packed: discoveries) {
      if found.width > 0 {
        trail.note(constant: found.value.bigEndianBytes.suffix(Int(found.width)))
      } else if places.insert(Int(found.value)).inserted {
        trail.length += 1
      }
    }
  }

  /// The entry point runs before any card is watched, and the SDK's functions are not the author's.
  private var own: [Instrumentation.Unit] { units.filter { !$0.name.hasPrefix("tessera_") } }

  private var namesOfMissed: [String] { own.filter { !$0.range.contains(where: places.contains) }.map(\.name).sorted() }

  var extent: (ran: Int, all: Int, unit: String)? {
    own.isEmpty ? nil : (own.count - namesOfMissed.count, own.count, "function")
  }

  var summary: [String] {
    let missed = namesOfMissed
    let more = missed.count > Self.nameLimit ? ", and \(missed.count - Self.nameLimit) more" : ""
    return [
      "\(name): \(places.count) places ran"
        + (own.isEmpty ? "" : ", in \(own.count - missed.count) of \(own.count) functions")
        + (missed.isEmpty ? "" : "; never ran: " + missed.prefix(Self.nameLimit).joined(separator: ", ") + more)
    ]
  }
}
