import StubdTransport

enum ServeCommand {
    static func run(_ invocation: Invocation) throws(Failure) -> Int32 {
        let daemon = try Daemon(invocation, logTo: .output) { _, loop in loop.stop() }
        daemon.server.onShutdown = daemon.loop.stop
        daemon.loop.run()
        daemon.stop()
        try daemon.checkRecording()
        return 0
    }
}
