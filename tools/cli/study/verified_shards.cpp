#include "tools/cli/study/verified_shards.hpp"

#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace stagesim::tools::study {
namespace {

nlohmann::json read_report(const std::string& path) {
    return nlohmann::json::parse(sim::inputs::read_text(path), nullptr, false);
}

void add_shard(Verification& whole, const nlohmann::json& shard) {
    using enum Verification::Outcome;
    whole.launches += shard.at("launches").get<std::uint64_t>();
    whole.launches_run += shard.at("launches_run").get<std::uint64_t>();
    whole.runs += shard.at("runs").get<std::uint64_t>();
    if (whole.outcome != refuted && shard.at("outcome") == name_of(refuted)) {
        const nlohmann::json& example = shard.at("counterexample");
        whole.outcome = refuted;
        whole.counterexample = {.values = example.at("values"), .command = example.at("command")};
    } else if (whole.outcome == proved && shard.at("outcome") != name_of(proved)) {
        whole.outcome = unrefuted;
        whole.reason = shard.at("reason");
    }
}

} // namespace

bool is_report_of_verify(const std::string& path) {
    return read_report(path).contains("verification");
}

VerifiedShards join_shards(std::span<const std::string> paths) {
    VerifiedShards joined{.verification = {.outcome = Verification::Outcome::proved}};
    nlohmann::json question;
    std::set<std::uint64_t> numbers;
    for (const std::string& path : paths) {
        try {
            const nlohmann::json report = read_report(path);
            const nlohmann::json& shard = report.at("verification");
            const nlohmann::json own{shard.at("question"), shard.at("shards")};
            if (!question.is_null() && own != question) {
                throw Error(
                    fmt::format("{} and {} are not shards of one command on one source: run them again",
                                paths.front(), path));
            }
            question = own;
            joined.kernel = report.at("kernel");
            joined.verification.range = shard.at("range");
            if (numbers.insert(shard.at("shard").get<std::uint64_t>()).second) {
                add_shard(joined.verification, shard);
            }
        } catch (const nlohmann::json::exception&) {
            throw Error(fmt::format("{} is no report of verify: give what its --json wrote", path));
        }
    }
    for (std::uint64_t number = 1; number <= question.back(); ++number) {
        if (!numbers.contains(number)) {
            throw Error(
                fmt::format("shard {} of {} is missing: add its report", number, question.back().dump()));
        }
    }
    return joined;
}

} // namespace stagesim::tools::study
