<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>applet</groupId>
  <artifactId>applet</artifactId>
  <version>1.0</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- With "release" in place of these two, javac would hide javax.smartcardio. -->
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <surefire.version>2.22.2</surefire.version>
    <!-- A link to share/tessera/maven of the Tessera that is installed. `make junit` makes it if it is missing. -->
    <tessera.repository>${project.baseUri}.tessera-maven</tessera.repository>
  </properties>

  <repositories>
    <repository>
      <id>tessera</id>
      <url>${tessera.repository}</url>
    </repository>
  </repositories>

  <dependencies>
    <!-- The Java Card API for the applet, and the card for its tests. -->
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera</artifactId>
      <version>TESSERA_VERSION</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-engine</artifactId>
      <version>5.9.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.10.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>${surefire.version}</version>
        <configuration>
          <!-- Otherwise a failure would not show the card's trace and the applet's stack. -->
          <trimStackTrace>false</trimStackTrace>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- With no network, from Debian's packages. README.md has the command. -->
    <profile>
      <id>debian</id>
      <properties>
        <surefire.version>2.22.3</surefire.version>
      </properties>
      <repositories>
        <repository>
          <id>debian</id>
          <url>file:///usr/share/maven-repo</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>debian</id>
          <url>file:///usr/share/maven-repo</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</project>
