import Foundation
import TesseraSupport
import TestSupport
import Testing

@Suite struct FolderTests {
  /// Processes that share a cache of conversions do this. Each folder is a chance for one to come between another's steps.
  @Test func severalMayMakeTheSameFoldersAtOnce() throws {
    let scratch = try Scratch()
    let paths = (0..<500).map { "\(scratch.path)/\($0)/a/b/c" }
    DispatchQueue.concurrentPerform(iterations: 4) { _ in
      #expect(throws: Never.self) { for path in paths { try Path.makeFolders(path) } }
    }
    #expect(paths.allSatisfy(Path.isFolder))
  }
}
