import StubdEngine

package protocol TrafficWitness: AnyObject {
    func decided(_ reply: Reply)
    /// Turned away before it could be matched.
    func refused(_ request: String, because reason: String)
    /// Its response has been sent, or never will be.
    func completed(_ entry: JournalEntry)
}
