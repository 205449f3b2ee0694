import StubdText

/// A flag of WireMock's that is no option of stubd's.
struct ForeignFlag {
    enum Treatment {
        /// It asks for what stubd does anyway.
        case accepted
        case ignored(because: String)
        /// Going on without it would be unsafe, or plainly wrong.
        case refused(mend: String)
    }

    let takesValue: Bool
    let treatment: Treatment

    /// A name that ends with `=` takes a value.
    private static let treatments: [(names: String, treatment: Treatment)] = [
        ("verbose disable-banner disable-gzip disable-extensions-scanning", .accepted),
        (
            """
            container-threads= jetty-acceptor-threads= jetty-accept-queue-size= jetty-header-buffer-size= \
            jetty-header-request-size= jetty-header-response-size= jetty-stop-timeout= jetty-idle-timeout= timeout= \
            async-response-enabled= async-response-threads= use-chunked-encoding= max-template-cache-entries= \
            disable-http2-plain disable-http2-tls disable-optimize-xml-factories-loading disable-strict-http-headers \
            print-all-network-traffic logged-response-body-size-limit= max-http-client-connections= \
            disable-connection-reuse= webhook-threadpool-size=
            """, .ignored(because: "it only tunes Jetty or the JVM")
        ),
        ("extensions=", .ignored(because: "stubd runs no Java; stubd check names the mappings that need it")),
        ("permitted-system-keys=", .ignored(because: "templates cannot read the environment")),
        ("enable-browser-proxying", .ignored(because: "stubd is always a proxy; --allow-upstream names where to")),
        (
            "https-keystore= keystore-password= keystore-type= key-manager-password=",
            .refused(mend: "export the certificate as PEM, and pass --tls-cert")
        ),
        ("admin-api-basic-auth=", .refused(mend: "guard the API with --token")),
        ("record-mappings", .refused(mend: "record native manifests with --record")),
        ("trust-all-proxy-targets", .refused(mend: "pass --upstream-insecure")),
    ]

    init?(_ name: ByteSlice) {
        let all = Self.treatments.flatMap { names, treatment in
            names.split(separator: " ").map { ("--" + $0, treatment) }
        }
        guard let (spelling, treatment) = all.first(where: { $0.0.bytes.cut(at: "=").before == name }) else {
            return nil
        }
        (takesValue, self.treatment) = (spelling.hasSuffix("="), treatment)
    }
}
