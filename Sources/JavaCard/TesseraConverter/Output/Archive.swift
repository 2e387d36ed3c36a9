import TesseraCAP
import TesseraISO7816

/// What a CAP file's ZIP archive holds: the components of a linked package, with the Header and the Directory.
struct Archive {
  let package: LinkedPackage
  let identity: CAPFile.Package
  /// Each with its class.
  let applets: [(name: String, aid: AID)]
  let exported: [ClassDeclaration]
  let usesInt: Bool
  let hasDebug: Bool

  func files() throws(Problem) -> [Converter.File] {
    var bodies: [Component: [UInt8]] = [:]
    (bodies[.method], bodies[.refLocation]) = package.methodComponents()
    bodies[.class] = try package.classComponent()
    bodies[.constantPool] = try package.poolComponent()
    bodies[.descriptor] = try package.descriptorComponent()
    bodies[.staticField] = package.statics.component
    bodies[.export] = exported.isEmpty ? nil : package.exportComponent(exported)
    bodies[.applet] = applets.isEmpty ? nil : appletComponent
    let debug = hasDebug ? try package.debugComponent() : nil
    if let debug, debug.count <= UInt16.max { bodies[.debug] = debug }
    bodies[.header] = header
    // Only now is it known which packages the others name.
    bodies[.import] = Bytes.of { body in
      body.u1(package.path.imports.count)
      for file in package.path.imports { body.add(file.identity) }
    }
    // The Directory has its own size too.
    for _ in 1...2 { bodies[.directory] = directory(of: bodies) }

    var files = [(name: "META-INF/MANIFEST.MF", contents: Converter.manifest)]
    for component in Component.allCases {
      guard let body = bodies[component] else { continue }
      try limit(
        body.count, to: Int(UInt16.max), "bytes in the \(component.name) component",
        cure: "move some classes to a library")
      let start = Bytes.of { $0.u1(Int(component.rawValue), body.count >> 8, body.count) }
      files.append(("\(package.path.packageName)/javacard/\(component.name).cap", start + body))
    }
    if let debug, bodies[.debug] == nil { files.append((Symbols.overflowEntry, debug)) }
    return files
  }

  private var header: [UInt8] {
    var flags: CAPFile.Flags = usesInt ? .usesInt : []
    if !exported.isEmpty { flags.insert(.hasExports) }
    if !applets.isEmpty { flags.insert(.hasApplets) }
    return Bytes.of { body in
      body.add(CAPFile.magic)
      body.u1(package.format, 2, Int(flags.rawValue))
      body.add(identity)
      if package.format >= 2 { body.counted([]) }
    }
  }

  private var appletComponent: [UInt8] {
    Bytes.of { body in
      body.u1(applets.count)
      for (name, aid) in applets {
        body.counted(aid.bytes)
        body.u2(package.offset(of: Applets.install(of: name)) ?? 0)
      }
    }
  }

  private func directory(of bodies: [Component: [UInt8]]) -> [UInt8] {
    Bytes.of { body in
      let last: Component = package.format >= 2 ? .debug : .descriptor
      for component in Component.allCases where component.rawValue <= last.rawValue {
        body.u2(bodies[component]?.count ?? 0)
      }
      if package.format >= 3 { body.u4(0) }  // the size of StaticResources
      body.u2(package.statics.size, package.statics.arrayCount, package.statics.arrayBytes)
      body.u1(package.path.imports.count, applets.count, 0)
    }
  }
}
