import TesseraISO7816
import TesseraJavaCard

/// What a CAP file's ZIP archive holds: the components of a linked package, with the Header and the Directory.
struct Archive {
  /// By their tags, less one.
  private static let names: [String] = [
    "Header", "Directory", "Applet", "Import", "ConstantPool", "Class", "Method", "StaticField", "RefLocation",
    "Export",
    "Descriptor", "Debug",
  ]

  let package: LinkedPackage
  let identity: CAPFile.Package
  /// Each with its class.
  let applets: [(name: String, aid: AID)]
  let exported: [JavaClass]
  let usesInt: Bool
  let hasDebug: Bool

  func files() throws(Problem) -> [Converter.File] {
    var bodies: [String: [UInt8]] = [:]
    (bodies["Method"], bodies["RefLocation"]) = package.methodComponents()
    bodies["Class"] = try package.classComponent()
    bodies["ConstantPool"] = try package.poolComponent()
    bodies["Descriptor"] = try package.descriptorComponent()
    bodies["StaticField"] = package.statics.component
    bodies["Export"] = exported.isEmpty ? nil : package.exportComponent(exported)
    bodies["Applet"] = applets.isEmpty ? nil : appletComponent
    bodies["Debug"] = hasDebug ? package.debugComponent() : nil
    bodies["Header"] = header
    // Only now is it known which packages the others name.
    bodies["Import"] = Bytes.of { body in
      body.u1(package.path.imports.count)
      for file in package.path.imports { body.package(file.identity) }
    }
    // The Directory has its own size too.
    for _ in 1...2 { bodies["Directory"] = directory(of: bodies) }

    var files = [
      (name: "META-INF/MANIFEST.MF", contents: Converter.manifest)
    ]
    for (position, name) in Self.names.enumerated() {
      guard let body = bodies[name] else { continue }
      let cure =
        name == "Debug"
        ? "convert without --debug; if you compile with -g, -g:source,lines may be enough"
        : "move some classes to a library"
      try limit(body.count, to: Int(UInt16.max), "bytes in the \(name) component", cure: cure)
      files.append(
        (
          "\(package.path.packageName)/javacard/\(name).cap",
          Bytes.of { $0.u1(position + 1, body.count >> 8, body.count) } + body
        ))
    }
    return files
  }

  private var header: [UInt8] {
    let (intFlag, exportFlag, appletFlag) = (0x01, 0x02, 0x04)
    return Bytes.of { body in
      body.u2(0xDECA, 0xFFED)
      body.u1(
        package.format, 2,
        (usesInt ? intFlag : 0) | (exported.isEmpty ? 0 : exportFlag) | (applets.isEmpty ? 0 : appletFlag))
      body.package(identity)
      if package.format >= 2 { body.counted([]) }
    }
  }

  private var appletComponent: [UInt8] {
    Bytes.of { body in
      body.u1(applets.count)
      for (name, aid) in applets {
        body.counted(aid.bytes)
        body.u2(package.offset(ofMethod: "install", Applets.installType, in: name) ?? 0)
      }
    }
  }

  private func directory(of bodies: [String: [UInt8]]) -> [UInt8] {
    Bytes.of { body in
      for name in Self.names where name != "Debug" || package.format >= 2 { body.u2(bodies[name]?.count ?? 0) }
      if package.format >= 3 { body.u4(0) }  // the size of StaticResources
      body.u2(package.statics.size, package.statics.arrayCount, package.statics.arrayBytes)
      body.u1(package.path.imports.count, applets.count, 0)
    }
  }
}
