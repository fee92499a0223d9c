#include "sim/trials/fixes.hpp"

#include "sim/trials/remedies.hpp"

#include <algorithm>

namespace stagesim::sim::trials {
namespace {

/// Trials stop after this much work, as Decoded::weight counts it: a fraction of a second.
constexpr std::uint64_t most_work = 4'000'000;
/// The work charged for copying and decoding one instruction for a trial.
constexpr std::uint64_t work_to_prepare = 20;
/// In a launch with more work than this, a fix is tried only on the finding's work-group, and its message
/// says so.
constexpr std::uint64_t largest_launch_repeated = 2'000'000;

/// Tells faults apart across versions of a program.
using Signature = std::tuple<findings::Kind, std::uint32_t, std::uint32_t>;
using Signatures = std::set<Signature>;

Signature signature_of(const checks::CheckedLaunch& launch, const checks::Fault& fault) {
    const std::uint32_t one = launch.line(fault.sites[0].instruction);
    const std::uint32_t other = launch.line(fault.sites[1].instruction);
    return {fault.kind, std::min(one, other), std::max(one, other)};
}

Signatures signatures_of(const checks::CheckedLaunch& launch, const checks::Results& results) {
    Signatures signatures;
    for (const checks::Fault& fault : results.faults) {
        // Uninitialised reads are left out: while any race remains, they change with the order of execution.
        // A warning or a suspicion does not make a fix wrong.
        if (fault.kind != findings::Kind::uninitialized_read && is_error(fault) && !fault.is_suspicion) {
            signatures.insert(signature_of(launch, fault));
        }
    }
    return signatures;
}

bool has_remedies(const checks::Fault& fault) {
    return is_race(fault.kind) || fault.kind == findings::Kind::ack_hazard ||
           fault.kind == findings::Kind::copy_unwaited || fault.description.copied_bytes;
}

class FixSearch {
public:
    FixSearch(const checks::CheckedLaunch& launch, const machine::ExecutionOptions& options,
              memory::Snapshot& inputs, const checks::Results& results)
        : launch_(launch), options_(options), inputs_(inputs), results_(results), statements_(launch),
          original_(signatures_of(launch, results)) {}

    std::optional<Fix> find(const checks::Fault& fault) {
        const Signature signature = signature_of(launch_, fault);
        for (const Success& success : successes_) {
            if (success.covers(fault.group) && !success.remaining.contains(signature)) {
                return success.fix;
            }
        }
        // Skip a fault that its work-group does not show alone: no barrier fixes a race between work-groups.
        const std::span witness(&fault.group, 1);
        if (const auto alone = try_out({}, witness);
            fault.kind != findings::Kind::deadlock && (!alone || !alone->contains(signature))) {
            return std::nullopt;
        }
        const auto mends = [&](const std::optional<Signatures>& remaining) {
            return remaining && !remaining->contains(signature) &&
                   std::ranges::includes(original_, *remaining);
        };
        for (const Remedy& remedy : propose_remedies(launch_, statements_, fault)) {
            std::optional<Signatures> remaining = try_out(remedy, witness);
            if (!mends(remaining)) {
                continue;
            }
            Success success{remedy.fix};
            if (results_.work > largest_launch_repeated) {
                success.only_group = fault.group;
                success.fix.message += " It was tried on " + launch_.group_name(fault.group) + " alone.";
            } else if (remaining = try_out(remedy, {}); !mends(remaining)) {
                continue;
            }
            success.remaining = *remaining;
            return successes_.emplace_back(std::move(success)).fix;
        }
        return std::nullopt;
    }

private:
    struct Success {
        Fix fix;
        Signatures remaining;
        std::optional<std::uint64_t> only_group;

        bool covers(std::uint64_t group) const { return only_group.value_or(group) == group; }
    };

    /// The faults of these work-groups after the change; nothing if they did not come to their end.
    std::optional<Signatures> try_out(const Remedy& remedy, std::span<const std::uint64_t> groups) {
        if (work_ > most_work) {
            return std::nullopt;
        }
        const isa::Program program = apply_remedy(launch_.program, remedy);
        const decoding::Executable executable(program);
        const checks::CheckedLaunch mended(executable, launch_.invocation);
        const checks::Results results =
            Launcher(mended, options_, inputs_).run({.groups = groups, .work_cap = most_work});
        work_ += results.work + work_to_prepare * mended.instructions.size();
        return results.finished ? std::optional(signatures_of(mended, results)) : std::nullopt;
    }

    const checks::CheckedLaunch& launch_;
    const machine::ExecutionOptions& options_;
    memory::Snapshot& inputs_;
    const checks::Results& results_;
    Statements statements_;
    Signatures original_;
    std::vector<Success> successes_;
    std::uint64_t work_ = 0;
};

} // namespace

void add_fixes(const checks::CheckedLaunch& launch, const machine::ExecutionOptions& options,
               memory::Snapshot& inputs, const checks::Results& results, std::span<Finding> findings) {
    // Of a launch that has not finished, only the cause can be mended.
    const auto can_be_mended = [&](const checks::Fault& fault) {
        return has_remedies(fault) && (results.finished || fault.kind == findings::Kind::deadlock);
    };
    if (std::ranges::none_of(results.faults, can_be_mended)) {
        return;
    }
    const memory::Rollback to_results(*launch.invocation.memory);
    FixSearch search(launch, options, inputs, results);
    for (std::size_t position = 0; position < findings.size(); ++position) {
        if (can_be_mended(results.faults[position])) {
            findings[position].fix = search.find(results.faults[position]);
        }
    }
}

} // namespace stagesim::sim::trials
