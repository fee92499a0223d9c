#pragma once

#include "sim/report/json.hpp"
#include "tools/cli/study/measurement.hpp"

namespace stagesim {

inline void to_json(sim::report::Json& json, const Stalls& stalls) {
    for (const Stall reason : stall_reasons) {
        json[std::string(name_of(reason))] = stalls[reason];
    }
}

inline void from_json(const sim::report::Json& json, Stalls& stalls) {
    for (const Stall reason : stall_reasons) {
        json.at(std::string(name_of(reason))).get_to(stalls[reason]);
    }
}

} // namespace stagesim

namespace stagesim::tools::study {

NLOHMANN_JSON_SERIALIZE_ENUM(Measurement::Status, {{Measurement::Status::cannot_run, "cannot_run"},
                                                   {Measurement::Status::has_errors, "has_errors"},
                                                   {Measurement::Status::clean, "clean"}})

/// Calls `visit` with the name and the value of each field, so that reading and writing cannot disagree.
template <class Fields, class Visit>
void visit_fields(Fields& measurement, Visit visit) {
    visit("status", measurement.status);
    visit("reason", measurement.reason);
    visit("errors", measurement.errors);
    visit("warnings", measurement.warnings);
    visit("output", measurement.output);
    visit("timed", measurement.is_timed);
    visit("cycles", measurement.cycles);
    visit("seconds", measurement.seconds);
    visit("main_cause", measurement.main_cause);
    visit("occupancy", measurement.occupancy);
    visit("instructions", measurement.instructions);
    visit("acks", measurement.acks);
    visit("local_passes", measurement.local_passes);
    visit("global_transactions", measurement.global_transactions);
    visit("stalls", measurement.stalls);
    visit("sampled", measurement.is_sampled);
}

inline void to_json(sim::report::Json& json, const Measurement& measurement) {
    visit_fields(measurement, [&](const char* name, const auto& value) { json[name] = value; });
}

inline void from_json(const sim::report::Json& json, Measurement& measurement) {
    visit_fields(measurement, [&](const char* name, auto& value) { json.at(name).get_to(value); });
}

} // namespace stagesim::tools::study
