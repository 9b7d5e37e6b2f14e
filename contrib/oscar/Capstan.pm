# Capstan's component for OSCAR's RM_Detect. Copy it to OSCAR/OCA/RM_Detect/, beside None.pm.
#
# The loader drops a component that fails to load, and says nothing. So this one uses only core
# Perl, and cannot die.

package OCA::RM_Detect::Capstan;    ## no critic (RequireFilenameMatchesPackage)

use strict;
use warnings;

use File::Basename qw(dirname);
use File::Spec;
use List::Util qw(first);

our $VERSION = '0.1.0';

my $PKG  = 'capstan';
my $HERE = dirname( File::Spec->rel2abs(__FILE__) );

# The first pbs_test that is there: in OSCAR's package, beside this file, or as Capstan installs it.
sub _test_program {
    my @oscar = (
        $ENV{OSCAR_HOME} ? "$ENV{OSCAR_HOME}/packages/$PKG/testing" : (),
        "/usr/lib/oscar/testing/$PKG",
    );
    my @prefixes  = ( ( map { dirname($_) } File::Spec->path ), qw(/usr /opt/pbs /usr/local) );
    my @installed = map { "$_/share/$PKG/oscar" } @prefixes;
    my @programs  = map { File::Spec->rel2abs("$_/pbs_test") } @oscar, $HERE, @installed;

    return ( first { -f } @programs ) // $programs[0];
}

sub query {
    my ( $major, $minor, $subversion ) = split /[.]/x, $VERSION;

    return {
        name       => 'Capstan',
        pkg        => $PKG,
        major      => $major,
        minor      => $minor,
        subversion => $subversion,
        ident      => "$PKG-$VERSION",
        test       => _test_program(),
        jobscript  => 'pbs_script',
    };
}

1;
