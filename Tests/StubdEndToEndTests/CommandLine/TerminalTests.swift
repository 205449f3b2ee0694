import StubdJSON
import StubdTestSupport
import Testing

@Suite(.blocking) struct TerminalTests {
    /// Runs `terminal.sh` in a pseudo-terminal, and types there what it reads.
    #if os(Linux)
    private static let terminal = "script -q -c 'exec sh terminal.sh' /dev/null"
    #else
    private static let terminal = "script -q /dev/null sh terminal.sh"
    #endif

    /// Two signals that are pending together count as one, so stubd is held until its command has had the terminal's.
    /// It passes signals on in order, so a second would come before the `TERM` that ends the command.
    @Test(arguments: ["", "</dev/null >log 2>&1"])
    func aTypedInterruptReachesTheCommandOnce(redirections: String) throws {
        let folder = try Folder([
            "terminal.sh": """
            trap : INT
            stubd run --port 0 -- sh command.sh \(redirections)
            echo "status $?" >>events
            """,
            "command.sh": """
            trap 'echo interrupt >>events; kill -CONT $PPID; kill -TERM $PPID' INT
            trap 'echo terminate >>events; kill $!; exit 9' TERM
            kill -STOP $PPID
            { echo >ready; exec tail -f /dev/null; } &
            while kill -0 $!; do wait; done
            """,
        ])
        let typing = #"mkfifo ready && { read line <ready; printf '\003'; } | "# + Self.terminal
        let screen = try Program(["sh", "-c", typing], in: folder).result()
        #expect(
            (try? folder.read("events")) == "interrupt\nterminate\nstatus 9\n", "\(screen.output)\(screen.errors)")
    }
}
