package javaname

import "testing"

func TestMethod(t *testing.T) {
	for _, tt := range [][4]string{
		{"java/lang/String", "indexOf", "(Ljava/lang/String;I[[J)I", "java.lang.String.indexOf(String, int, long[][])"},
		{"[B", "clone", "()Ljava/lang/Object;", "byte[].clone()"},
		{"libjvm.so", "G1Scan", "", "libjvm.so.G1Scan"},
		{"", "start_thread", "native", "start_thread"},
		{"[", "cut", "(Ljava/lang", "[.cut"},
		{"A", "unclosed", "(I", "A.unclosed"},
	} {
		if got := Method(tt[0], tt[1], tt[2]); got != tt[3] {
			t.Errorf("Method(%q) = %q, want %q", tt[:3], got, tt[3])
		}
	}
}
