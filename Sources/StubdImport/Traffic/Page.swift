/// A manifest in the making.
final class Page {
    final class Entry {
        unowned let page: Page
        unowned let endpoint: Endpoint
        let address: Address
        var series: [Series] = []

        init(page: Page, endpoint: Endpoint, address: Address) {
            self.page = page
            self.endpoint = endpoint
            self.address = address
        }
    }

    let resource: String
    /// Counted from 1. Only a long recording has more than one for a resource.
    let part: Int
    var isChanged = false
    /// Someone has edited its file, so it is theirs now.
    var isGivenUp = false
    /// How much was put on it, in stubs and answers.
    var load = 0
    private(set) var entries: [Entry] = []

    init(resource: String, part: Int) {
        self.resource = resource
        self.part = part
    }

    func addEntry(for address: Address, on endpoint: Endpoint) -> Entry {
        let entry = Entry(page: self, endpoint: endpoint, address: address)
        entries.append(entry)
        load += 1
        if endpoint.pages.last !== self { endpoint.pages.append(self) }
        return entry
    }
}
