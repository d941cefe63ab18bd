import PinwatchCore
import PinwatchSupport

/// Reads a signed update as a config. Whether an app would accept it is for the rules to say.
enum UpdateReader {
  static func config(in bytes: [UInt8], at origin: Location) -> AppConfig {
    let file = UpdateFile(bytes: bytes)
    let update = try? file.readWithoutVerifying()
    let domains = (update?.domains ?? []).map { domain($0, at: origin) }

    var config = AppConfig(origin: origin, format: .update, domains: domains)
    config.updateFile = file
    config.bundle = update.map { Release(app: $0.app) }
    if update == nil {
      config.syntaxError = PinwatchError(
        .badInput, "this update is damaged, and no app would accept it", at: origin,
        hint: "for the cause, run: pinwatch check \(origin.file)")
    }
    return config
  }

  private static func domain(_ written: PinUpdate.Domain, at origin: Location) -> PinnedDomain {
    var domain = PinnedDomain(literal: written.name.description, location: origin)
    domain.includeSubdomains = written.includeSubdomains
    domain.isPinned = !written.entries.isEmpty
    domain.pins = written.entries.map { entry in
      PinEntry(text: entry.pin.description, pin: entry.pin, kind: entry.kind, location: origin)
    }
    return domain
  }
}
