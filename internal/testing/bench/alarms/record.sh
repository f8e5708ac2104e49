#!/bin/sh
# Records interleaved runs for the alarms program. Run it on an idle machine.
#
#   record.sh DIR [ROUNDS]
#
# Each round has two identical runs, a and b, and one for each of $LOADS.
# $JAVA_HOME, $FLAGS and $SCENARIO choose another JDK, collector or workload.
set -eu

dir=${1:?usage: record.sh DIR [ROUNDS]}
rounds=${2:-60}
bin=${JAVA_HOME:+$JAVA_HOME/bin/}
: "${FLAGS=-XX:+UseG1GC -XX:ParallelGCThreads=4 -XX:-UseDynamicNumberOfGCThreads -Xms384m -Xmx384m -Xmn32m -XX:+AlwaysPreTouch}"
: "${SCENARIO=steady 500}"
: "${LOADS=400 550}"

mkdir -p "$dir/classes"
"${bin}javac" -d "$dir/classes" "$(dirname "$0")/../../../../testdata/workloads/Workload.java"

record() {
	# shellcheck disable=SC2086 # FLAGS and SCENARIO are lists of words
	"${bin}java" -cp "$dir/classes" -Dload="$1" $FLAGS -XX:StartFlightRecording=filename="$dir/$2.jfr" Workload $SCENARIO >/dev/null
}

for round in $(seq -w 1 "$rounds"); do
	record 100 "a-$round"
	record 100 "b-$round"
	for load in $LOADS; do
		record "$load" "load$load-$round"
	done
done
