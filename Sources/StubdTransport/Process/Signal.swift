import StubdCLibc

package enum Signal: CaseIterable, Sendable {
    case interrupt, terminate, hangUp, quit

    /// Before a handler is set, this is what the parent process chose.
    package var isIgnored: Bool { stubd_is_signal_ignored(number) != 0 }

    var number: Int32 {
        switch self {
        case .interrupt: SIGINT
        case .terminate: SIGTERM
        case .hangUp: SIGHUP
        case .quit: SIGQUIT
        }
    }
}
