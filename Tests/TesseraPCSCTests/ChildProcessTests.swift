import Glibc
import Tessera
import TesseraSupport
import Testing

struct ChildProcessTests {
  @Test func aProgramThatFailsGivesItsStatus() throws {
    #expect(try statusOfFailingProgram() == 3)
  }

  @Test func aStatusThatTheSystemHasDroppedIsNoSuccess() async {
    await #expect(processExitsWith: .success) {
      signal(SIGCHLD, SIG_IGN)
      let error = #expect(throws: TesseraError.self) { try statusOfFailingProgram() }
      #expect(error?.reason.contains("ignores SIGCHLD") == true)
      let killed = try ChildProcess(["sleep", "60"]).kill()
      #expect(killed?.status == nil)
    }
  }
}

private func statusOfFailingProgram() throws -> Int32 {
  let child = try ChildProcess(["sh", "-c", "exit 3"])
  while true {
    if let status = try child.exitStatus() { return status }
    usleep(1000)
  }
}
