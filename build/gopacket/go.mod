module github.com/google/gopacket

go 1.27
