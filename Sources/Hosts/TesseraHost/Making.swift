// swift-format-ignore-file: AlwaysUseLowerCamelCase, AllPublicDeclarationsHaveDocumentation

import CTesseraHost
import Glibc
import Tessera
import TesseraSupport

// The functions that make and free cards. `libtessera.h` describes every function of this module.

nonisolated(unsafe) private let version: CString = UnsafePointer(strdup(Release.version))

@c @implementation public func tessera_version() -> CString { version }

@c @implementation
public func tessera_card_new(_ options: UnsafePointer<tessera_card_options>?, _ card: Out<Handle>) -> Failure {
  answer {
    let result = try required(card, "card")
    result.pointee = nil
    var fields = tessera_card_options()
    if let options { memcpy(&fields, options, try sharedSize(of: options, first: 72)) }
    result.pointee = Handles.add(try HeldCard(fields))
  }
}

@c @implementation
public func tessera_card_load(_ card: Handle, _ load: UnsafePointer<CString>?, _ variables: UnsafePointer<CString>?)
  -> Failure
{
  answer(for: card) { held in
    let names = texts(try required(load, "load"))
    try held.card.install(
      Loadable.all(names, isolation: held.isolation, variables: [String: String](settings: texts(variables))))
  }
}

@c @implementation public func tessera_card_delete(_ card: Handle, _ aid: CString) -> Failure {
  answer(for: card) { try $0.card.delete(AID(typed: text(aid, "aid"))) }
}

@c @implementation
public func tessera_card_fork(_ card: Handle, _ seed: UnsafePointer<UInt64>?, _ fork: Out<Handle>) -> Failure {
  fork?.pointee = nil
  return answer(for: card) { held in
    let result = try required(fork, "fork")
    result.pointee = Handles.add(held.holding(try held.card.fork(seed: seed?.pointee)))
  }
}

@c @implementation
public func tessera_card_create_image(_ card: Handle, _ path: CString) -> Failure {
  answer(for: card) { try $0.card.createImage(at: text(path, "path")) }
}

@c @implementation public func tessera_card_free(_ card: Handle) -> Failure {
  answer { try Handles.remove(card, as: HeldCard.self) }
}

@c @implementation
public func tessera_card_describe(_ card: Handle, _ info: Out<tessera_card_info>) -> Failure {
  answer(for: card) { held in
    let target = try required(info, "info")
    let size = try sharedSize(of: UnsafePointer(target), first: 72)
    let (uid, atr) = (held.card.uid, held.reader.atr)
    var fields = tessera_card_info()
    fields.size = UInt32(size)
    fields.protocols = atr.protocols.reduce(0) { $0 | 1 << $1 }
    fields.seed = held.card.seed
    fields.write_count = UInt64(held.card.writeCount)
    withUnsafeMutableBytes(of: &fields.atr) { $0.copyBytes(from: atr.bytes) }
    fields.atr_length = UInt8(atr.bytes.count)
    withUnsafeMutableBytes(of: &fields.uid) { $0.copyBytes(from: uid) }
    fields.uid_length = UInt8(uid.count)
    fields.is_contactless = held.reader.interface == .contactless
    fields.is_present = held.reader.isPresent
    fields.uptime = UInt64(held.card.uptime.wholeMicroseconds)
    memcpy(target, &fields, size)
  }
}

extension HeldCard {
  private static let knownFlags: UInt32 =
    TESSERA_CARD_SEEDED | TESSERA_CARD_CONTACTLESS | TESSERA_CARD_ISOLATED | TESSERA_CARD_NO_SANDBOX
    | TESSERA_CARD_TRACED | TESSERA_CARD_TIMED | TESSERA_CARD_CRASH_FAILS

  fileprivate convenience init(_ options: tessera_card_options) throws(TesseraError) {
    func has(_ flag: UInt32) -> Bool { options.flags & flag != 0 }
    func given(_ pointer: CString) -> String? { pointer.map(String.init(fromSystem:)) }
    guard !has(~Self.knownFlags) else {
      throw .invalid(.wrongArguments, "flags has one that this Tessera does not know")
    }
    guard has(TESSERA_CARD_SEEDED) || options.seed == 0 else {
      throw .invalid(.wrongArguments, "a seed needs the flag TESSERA_CARD_SEEDED")
    }
    let isolation = has(TESSERA_CARD_ISOLATED) ? Isolation(isSandboxed: !has(TESSERA_CARD_NO_SANDBOX)) : nil
    let seed = has(TESSERA_CARD_SEEDED) ? options.seed : nil
    var chip = try Chip(profile: given(options.profile), atr: given(options.atr), uid: given(options.uid))
    chip.isTimed = has(TESSERA_CARD_TIMED)
    if let coverage = options.coverage { chip.coverage = try Handles.find(coverage, as: Coverage.self) }
    let linked = try options.entry.map { entry throws(TesseraError) in
      try Library.linked(unsafeBitCast(entry, to: UnsafeRawPointer.self))
    }
    let loads = try Loadable.all(
      texts(options.load), isolation: isolation, variables: [String: String](settings: texts(options.variables)),
      linked: linked)

    var trace: Trace?
    let card = try SecureElement(
      image: given(options.image), loading: loads, isolation: isolation, seed: seed, chip: chip
    ) {
      if has(TESSERA_CARD_TRACED) { trace = Trace(of: $0) }
    }
    self.init(
      card, interface: has(TESSERA_CARD_CONTACTLESS) ? .contactless : .contact, isolation: isolation, trace: trace,
      crashFails: has(TESSERA_CARD_CRASH_FAILS))
  }
}
