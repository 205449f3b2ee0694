import StubdText

/// An ordered stream of bytes in both directions: what a protocol needs to know of what lies under it.
protocol ByteStream: AnyObject {
    /// Held until the stream has closed. It is never called from inside a call to the stream.
    var receiver: (any ByteStreamReceiver)? { get set }

    /// False once it was told to end, or has failed. From then on, writes and input are dropped.
    var isOpen: Bool { get }

    /// Off at first. Turning it off makes the peer wait, and may hide that it has left.
    var isReading: Bool { get set }

    /// Bytes that were written and that the system has not taken yet.
    var backlog: Int { get }

    /// The IP address that the peer connected to.
    var localAddress: String? { get }

    /// Sends both in one step, at once if it can. What must wait is kept without being copied.
    func write(_ first: ByteSlice, _ second: ByteSlice)

    /// Sends the backlog and closes. If the peer may still be sending, `lingering` takes and drops that for a while:
    /// closing with unread input sends a reset, and the peer would never see the last bytes.
    func end(lingering: Bool)

    /// At once; the backlog is lost.
    func close()
    func reset()
}

protocol ByteStreamReceiver: AnyObject {
    /// `bytes` are part of a shared buffer: copy what must outlast the call.
    func received(_ bytes: ByteSlice)
    /// The peer will send no more. It may or may not still be listening.
    func inputEnded()
    func drained()
    /// The last call, whoever closed the stream and why.
    func closed()
}

extension ByteStream {
    /// Makes `successor` the receiver, and gives it what the last one had read and not used.
    func pass(to successor: any ByteStreamReceiver, unread: ByteSlice = [], hasInputEnded: Bool = false) {
        receiver = successor
        isReading = true
        if isOpen, !unread.isEmpty { successor.received(unread) }
        // By now the successor may have passed the stream on.
        if isOpen, hasInputEnded { receiver?.inputEnded() }
    }
}
