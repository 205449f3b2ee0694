import Foundation
import StubdText

/// A blocking TCP client that sends exactly the bytes it is given. No call waits longer than `timeout`.
package final class RawClient {
    package enum Failure: Error, Equatable {
        case refused
        case reset
        case timedOut
        /// The server closed the connection before all that was asked for had come.
        case closed
        case malformed(String)
        case system(Int32)
        case tls(String)
        /// Of an HTTP/2 stream, with the error code.
        case streamReset(Int)
    }

    package var timeout: Duration { didSet { applyTimeout() } }
    private var descriptor: Int32 = -1
    private var unread = ByteSlice()
    private var tls: RawTLS?

    /// `host` is an IP address.
    package init(host: String = "127.0.0.1", port: Int, timeout: Duration = .seconds(20)) throws(Failure) {
        self.timeout = timeout
        signal(SIGPIPE, SIG_IGN)
        var hints = addrinfo()
        hints.ai_flags = AI_NUMERICHOST
        hints.ai_socktype = Platform.streamSocket
        var list: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(host, String(port), &hints, &list) == 0, let address = list?.pointee else {
            throw .malformed("\(host) is not an IP address")
        }
        defer { freeaddrinfo(list) }

        descriptor = socket(address.ai_family, address.ai_socktype, 0)
        guard descriptor >= 0 else { throw Self.lastFailure }
        // A program that another test starts must not keep this connection open.
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        setOption(TCP_NODELAY, level: Int32(IPPROTO_TCP), to: Int32(1))
        applyTimeout()
        while connect(descriptor, address.ai_addr, address.ai_addrlen) != 0, errno != EISCONN {
            guard errno == EINTR else { throw Self.lastFailure }
        }
    }

    deinit { close() }

    /// From here on, all is sent and read through TLS. The certificate is verified strictly, for `name` if there is one.
    package func startTLS(trusting authority: String, name: String? = "localhost") throws(Failure) {
        tls = try RawTLS(descriptor: descriptor, trusting: authority, name: name)
    }

    /// The subject alternative names of the server's certificate, as OpenSSL prints them.
    package var certifiedNames: String? { tls?.certifiedNames }

    package func send(_ text: String) throws(Failure) { try send(text.bytes) }

    package func send(_ bytes: ByteSlice) throws(Failure) {
        if let tls { return try tls.send(bytes) }
        var rest = bytes
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
            guard count >= 0 || errno == EINTR else { throw Self.lastFailure }
            rest = rest.dropFirst(max(0, count))
        }
    }

    /// Sends no more, and goes on listening. TLS says so with `close_notify`, unless it is to be `abrupt`.
    package func halfClose(abrupt: Bool = false) {
        if let tls, !abrupt { tls.sendCloseNotify() } else { shutdown(descriptor, Int32(SHUT_WR)) }
    }

    package func close() {
        guard descriptor >= 0 else { return }
        _ = Foundation.close(descriptor)
        descriptor = -1
    }

    /// Closes with a TCP reset.
    package func reset() {
        setOption(SO_LINGER, to: linger(l_onoff: 1, l_linger: 0))
        close()
    }

    package func read(count: Int) throws(Failure) -> Bytes {
        while unread.count < count {
            guard try receive() else { throw .closed }
        }
        defer { unread = unread.dropFirst(count) }
        return Bytes(unread.prefix(count))
    }

    /// Without its CR LF.
    package func readLine() throws(Failure) -> String {
        while true {
            if let end = unread.firstIndex(of: .lineFeed) {
                let line = try read(count: end - unread.startIndex + 1)
                guard line.dropLast().last == .carriageReturn else { throw .malformed(String(lossy: line)) }
                return String(lossy: line.dropLast(2))
            }
            guard try receive() else { throw .closed }
        }
    }

    /// All that comes until the server closes the connection.
    package func readToEnd() throws(Failure) -> Bytes {
        while try receive() {}
        return try read(count: unread.count)
    }

    /// False at the end of the stream.
    private func receive() throws(Failure) -> Bool {
        if let piece = try tls?.receive() {
            unread += piece
            return !piece.isEmpty
        }
        var buffer = Bytes(repeating: 0, count: 64 << 10)
        while true {
            let count = recv(descriptor, &buffer, buffer.count, 0)
            if count >= 0 {
                unread += buffer[..<count]
                return count > 0
            }
            guard errno == EINTR else { throw Self.lastFailure }
        }
    }

    private func applyTimeout() {
        let (seconds, microseconds) = timeout.microseconds.quotientAndRemainder(dividingBy: 1_000_000)
        let time = timeval(tv_sec: numericCast(seconds), tv_usec: numericCast(microseconds))
        setOption(SO_RCVTIMEO, to: time)
        setOption(SO_SNDTIMEO, to: time)
    }

    private func setOption(_ name: Int32, level: Int32 = SOL_SOCKET, to value: some BitwiseCopyable) {
        withUnsafeBytes(of: value) { _ = setsockopt(descriptor, level, name, $0.baseAddress, socklen_t($0.count)) }
    }

    static var lastFailure: Failure {
        switch errno {
        case ECONNREFUSED: .refused
        case ECONNRESET, EPIPE: .reset
        case EAGAIN, EINPROGRESS, ETIMEDOUT: .timedOut
        case let code: .system(code)
        }
    }
}
