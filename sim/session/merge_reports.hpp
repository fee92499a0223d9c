#pragma once

#include <stagesim/report.hpp>

#include <map>

namespace stagesim::sim::session {

/// Adds to the count of the same finding, if there is one.
void add_finding(std::vector<Finding>& merged, const Finding& finding);
/// Adds what a launch's verdict reaches and rests on.
void add_scope(Report& merged, const Report& launch);

/// The report of a session, to which each launch adds its own.
class MergedReport {
public:
    void add(const Report& launch);
    Report report() const;

private:
    void add_redundancies(const Report& launch);

    /// It lacks the warnings that call something redundant.
    Report merged_;
    /// For each kernel and its file, those on which all of its checked launches agree.
    std::map<std::pair<std::string, std::string>, std::vector<Finding>> redundancies_;
};

} // namespace stagesim::sim::session
