import StubdEngine
import StubdNative
import StubdServer
import StubdText

extension Invocation {
    /// `nil` for a user without a home.
    var authorityFolder: String? {
        let candidates = [environment["XDG_STATE_HOME"], environment["HOME"]?.appendingPath(Machine.stateFolder)]
        return value(.caDir, .text)
            ?? candidates.compactMap { $0 }.first(where: \.isAbsolutePath)?.appendingPath("stubd")
    }

    private var certificates: ServerOptions.Certificates {
        let (folder, key) = (authorityFolder, value(.tlsKey, .text))
        if let certificate = value(.tlsCert, .text) {
            return .own(certificateFile: certificate, keyFile: key ?? certificate)
        }
        if key != nil { complain("\(Option.tlsKey.flag) needs \(Option.tlsCert.flag) beside it") }
        return .authority(folder: folder)
    }

    private var upstreams: UpstreamOptions {
        var options = UpstreamOptions()
        options.url = value(.upstream, .baseURL) ?? value(.proxyAll, .baseURL)
        options.allowedHosts = values(.allowUpstream, .namedHosts)
        if let file = value(.upstreamCA, .text) { options.roots = .file(file) }
        if isOn(.upstreamInsecure) { options.roots = .anyone }
        options.timeout = value(.upstreamTimeout, .timeout) ?? options.timeout
        return options
    }

    var serverOptions: ServerOptions {
        var options = ServerOptions()
        options.mappings = mappingDecoder
        // The image sets STUBD_HOST, and a flag must win over that.
        options.host = (value(.bindAddress, .text) ?? value(.host, .text))?.trimmed
        options.port = value(.port, .port) ?? options.port
        options.watchesFiles = !isOn(.noWatch)
        options.state = State(values(.state, .assignment))
        options.certificates = certificates
        options.upstreams = upstreams
        options.access.sharesWithAllOrigins = isOn(.stubCORS)
        options.access.token = value(.token, .token)
        options.access.allowedHosts = values(.allowHost, .hostPattern)
        options.access.allowedOrigins = values(.allowOrigin, .origin)
        options.connectionLimits.maxBody = value(.maxBody, .size) ?? options.connectionLimits.maxBody
        options.connectionLimits.readTimeout = value(.readTimeout, .timeout) ?? options.connectionLimits.readTimeout
        let journalSize = value(.journalSize, .requestCount) ?? value(.journalEntries, .requestCount)
        options.limits.journalSize = isOn(.noJournal) ? 0 : journalSize ?? options.limits.journalSize
        options.limits.journalBytes = value(.journalBytes, .size) ?? options.limits.journalBytes
        return options
    }
}
