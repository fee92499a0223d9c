#pragma once

#include <stagesim/advice.hpp>
#include <stagesim/coverage.hpp>
#include <stagesim/finding.hpp>
#include <stagesim/launch.hpp>
#include <stagesim/profile.hpp>
#include <stagesim/verification.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stagesim {

namespace sim::history {
struct Inspection;
}

struct Report;

/// The launches of one kernel, of one size, in a Session.
struct LaunchSummary {
    std::string kernel;
    std::string file;
    Launch launch;
    std::uint64_t count = 0;
    /// How many of the launches were profiled, and their total predicted time.
    std::uint64_t profiled = 0;
    std::uint64_t cycles = 0;
    double seconds = 0;
    /// See Report.
    bool is_cuda = false;
    /// The `wait_ack`s that the profiled launches executed.
    std::uint64_t acks = 0;
    /// The ends of the range around `seconds`; see TimeRange.
    double low_seconds = 0;
    double high_seconds = 0;
    /// The report of the first of them, to which the page leads. It is kept if Options::inspects is set.
    std::shared_ptr<const Report> first{};

    bool operator==(const LaunchSummary&) const = default;
};

/// What the kernel needs of a buffer whose size was left out.
struct Need {
    std::string buffer;
    /// One more than the highest index that the kernel used.
    std::uint64_t elements = 0;
    std::uint64_t bytes = 0;
    /// The indices came from contents that were left out too, so the real ones may need more, or less.
    bool follows_contents = false;

    bool operator==(const Need&) const = default;
};

/// Where the contents of a buffer, or the order of atomics, first bear on what a kernel does.
struct DataDependence {
    FindingLocation location;
    /// Such as "an address depends on what idx holds".
    std::string message;

    bool operator==(const DataDependence&) const = default;
};

/// The results of one launch, or of a whole Session. Every output format is made from this.
struct Report {
    std::string kernel;
    /// The kernel's source file.
    std::string file;
    /// The device's name; empty if the kernel was checked only against its language's rules.
    std::string device;
    Launch launch;

    /// Whether every work-item ran with all checks on. `profile` alone does not look for races.
    bool checked = false;
    /// False after a deadlock, an endless loop, a passed limit or a stop request.
    bool finished = true;
    /// A stop request ended the run, so the findings are partial.
    bool interrupted = false;
    /// Errors first, and causes before their consequences.
    std::vector<Finding> findings;
    std::vector<Finding> suppressed;

    std::optional<Profile> profile;
    /// Why `run` has no profile although the kernel finished: the device cannot run it.
    std::string device_refusal;

    /// Sorted by the cycles saved, most first. Untested hints come last.
    std::vector<Advice> advice;
    /// Whether changes were tried. If so, an empty `advice` means that none of them helped.
    bool advised = false;
    /// Data for `to_html`, present if Options::inspects is set. The type is not part of the public interface.
    std::shared_ptr<const sim::history::Inspection> inspection;

    /// A clean verdict holds only if the buffers that were left out are this large.
    std::vector<Need> needs;
    /// What was assumed, such as the contents of those buffers.
    std::vector<std::string> notes;
    /// What the kernel's printf calls wrote.
    std::string printed;
    /// Set only in a Session's report, in the order of each kernel's first launch. With more than one launch,
    /// `kernel` lists all names, `file` and `launch` describe the first launch, and there is no `profile`.
    std::vector<LaunchSummary> launches;
    /// Set if the run stopped at the limit on instructions after it had found errors. It says where.
    std::string passed_limit{};
    /// A word that keeps apart the SARIF categories of launches that differ only in macros or arguments.
    std::string variant{};
    /// The kernel follows CUDA's rules, so the launch is told in threads and blocks.
    bool is_cuda = false;
    /// For a whole program that did not end by itself with status 0, how it ended.
    std::string program_ending{};
    /// A check has found no error, and would find none whatever the buffers hold.
    bool holds_for_all_data = false;
    /// Why a check without errors does not hold for all data.
    std::optional<DataDependence> data_dependence{};
    /// Empty unless a check came to its end.
    Coverage coverage{};
    /// Set by `verify`.
    std::optional<Verification> verification{};

    std::size_t count(Severity severity) const;
    /// The kernel ran to its end with no error. Warnings are allowed.
    bool is_clean() const;
    /// The first finding of this kind that names the line, or any line for 0; null if there is none.
    const Finding* find(std::string_view kind, unsigned line = 0) const;
};

struct TextOptions {
    bool uses_colour = false;
    /// Prints every finding and every instruction, rather than only the most important ones.
    bool is_full = false;
};

/// Formats the report for a terminal of 80 columns.
std::string to_text(const Report& report, const TextOptions& options = {});
std::string to_json(const Report& report);
/// SARIF 2.1.0, as GitHub's code scanning takes it.
std::string to_sarif(const Report& report);
/// One page that works offline. Its timeline and its views of memory need Options::inspects.
std::string to_html(const Report& report);
/// The timeline in Chrome's trace format, for Perfetto. It is empty without Options::inspects.
std::string to_trace(const Report& report);

} // namespace stagesim
