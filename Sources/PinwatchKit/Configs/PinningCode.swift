import PinwatchConfig
import PinwatchModel
import PinwatchSupport

/// A file of code that pins, or seems to.
struct PinningCode {
  let file: String
  /// Nil if it runs on both.
  let system: MobileSystem?

  /// Marks the configs that pin nothing themselves, and whose app pins in code.
  static func marking(_ configs: [AppConfig], thatPinIn code: [PinningCode]) -> [AppConfig] {
    var marked = configs
    let apps = configs.indices.filter {
      configs[$0].codeMechanism == nil && ![.pinSet, .update].contains(configs[$0].format)
    }
    for place in code {
      let candidates = apps.filter { place.system.map(configs[$0].runs(on:)) ?? true }
      let owners = candidates.filter { place.isPart(of: configs[$0]) }
      // Code that lies in no app's folder is shared, as in a package or a React Native project.
      for index in owners.isEmpty ? candidates : owners where !configs[index].domains.contains(where: \.isPinned) {
        marked[index].pinsElsewhere = true
      }
    }
    // An unused pin is reported as that, and the app beside it says whether anything is pinned.
    for index in marked.indices where marked[index].isOnlySigns && marked.contains(where: { !$0.isOnlySigns }) {
      marked[index].pinsElsewhere = true
    }
    return marked
  }

  private func isPart(of app: AppConfig) -> Bool {
    app.origin.file == file || app.projectFolders.contains { Paths.isInside(file, folder: $0) }
  }
}

extension PinningCode {
  init(_ config: AppConfig) {
    let systems = config.platforms.map(\.system).uniqued()
    self.init(file: config.origin.file, system: systems.count == 1 ? systems.first : nil)
  }
}
