#include <wait_ack.cpp>

#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

#include <iostream>

int main(int count, char** words) {
    const stagesim::Report report = stagesim::run(interleaved, {}, {.advises = false});
    std::cout << stagesim::to_text(report);
    if (count > 1) {
        std::cout << "Imported " << stagesim::import_kernel(words[1]).name() << '\n';
    }
    return report.is_clean() ? 0 : 1;
}
