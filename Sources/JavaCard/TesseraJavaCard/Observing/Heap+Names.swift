import TesseraCAP
import TesseraRuntime

/// What a report calls objects and code.
extension Heap {
  /// How the applets reach an object.
  package struct ObjectName: Hashable, Sendable {
    /// The field that holds it, such as `a.Purse.log` or `a.Purse.keys[2]`. An applet has the name of its class.
    package let field: String
    /// The object of the API that it is part of, such as the key whose bytes it has. That has the same name.
    package let partOf: Reference?
  }

  /// A name for each object that an applet or a static field can reach, by the shortest way to it.
  package func objectNames() -> [Reference: ObjectName] {
    var names: [Reference: ObjectName] = [:]
    var waiting: [HeapObject] = []
    func add(_ reference: Reference, _ name: (HeapObject) -> ObjectName) {
      guard reference >= Self.firstLasting, names[reference] == nil, let object = find(reference) else { return }
      names[reference] = name(object)
      waiting.append(object)
    }
    let applets = services.registry.entries.indices.compactMap { instance(at: $0)?.applet }
    for root in applets + program.residents.compactMap({ $0?.statics }) {
      add(root) { ObjectName(field: typeName(of: $0), partOf: nil) }
    }
    var position = 0
    while position < waiting.count {
      let holder = waiting[position]
      position += 1
      guard let own = names[holder.reference] else { continue }
      for offset in referenceOffsets(in: holder) {
        add(Reference(bitPattern: cell(at: offset, of: holder))) { _ in
          if own.partOf != nil || (holder.kind == .instance && holder.classID.isAPI) {
            return ObjectName(field: own.field, partOf: own.partOf ?? holder.reference)
          }
          let field = holder.isArray ? "\(own.field)[\(offset / 2)]" : place(ofByte: offset, in: holder).name
          return ObjectName(field: field, partOf: nil)
        }
      }
    }
    return names
  }
}

extension PackageCode {
  /// - Parameter offset: Of an instruction, in its method's block.
  package func source(in method: CodeAddress, at offset: Int) -> SourcePlace {
    guard let symbol = symbols.methods[method], let line = symbol.line(at: offset) else {
      return SourcePlace(function: place(in: method, at: offset))
    }
    return SourcePlace(function: symbol.name, file: symbol.sourcePath, line: line)
  }
}
